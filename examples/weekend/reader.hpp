// Reads a .weekend file. Turn `scene.things` into your own objects, and set up your camera.
#pragma once
#include <istream>
#include <limits>
#include <map>
#include <string>
#include <vector>

struct Line { std::string word; std::vector<double> n; };
struct Thing { Line shape, material; };
struct Scene {
    std::map<std::string, std::vector<double>> settings = {
        {"image", {400, 225}}, {"samples", {100}}, {"depth", {50}},
        {"camera", {0, 0, 0, 0, 0, -1, 0, 1, 0, 90}}, {"lens", {0, 1}}, {"background", {}},
    };
    std::vector<Thing> things;
};

inline Scene read_scene(std::istream& in) {
    Scene scene;
    Line line, material{"lambertian", {0.5, 0.5, 0.5}};
    while (in >> line.word) {
        if (line.word[0] == '#') { in.ignore(std::numeric_limits<std::streamsize>::max(), '\n'); continue; }
        line.n.clear();
        for (double number; (in >> std::ws, std::string("+-.0123456789").find(in.peek()) != std::string::npos) && in >> number;)
            line.n.push_back(number);
        if (scene.settings.count(line.word)) scene.settings[line.word] = line.n;
        else if (line.word == "sphere" || line.word == "quad") scene.things.push_back({line, material});
        else material = line;
    }
    return scene;
}
