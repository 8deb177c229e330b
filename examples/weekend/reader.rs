// Reads a .weekend file. Turn `scene.things` into your own objects, and set up your camera.
use std::collections::BTreeMap;

pub type Line = (String, Vec<f64>);

pub struct Scene {
    pub settings: BTreeMap<String, Vec<f64>>,
    pub things: Vec<(Line, Line)>, // a shape, and its material
}

const DEFAULTS: &str = "image 400 225 samples 100 depth 50 camera 0 0 0 0 0 -1 0 1 0 90 lens 0 1 \
                        background lambertian 0.5 0.5 0.5";

pub fn read_scene(text: &str) -> Scene {
    let mut lines: Vec<Line> = Vec::new();
    let uncommented = text.lines().map(|line| line.split('#').next().unwrap());
    for word in std::iter::once(DEFAULTS).chain(uncommented).flat_map(str::split_whitespace) {
        match word.parse() {
            Ok(number) => lines.last_mut().unwrap().1.push(number),
            Err(_) => lines.push((word.to_string(), Vec::new())),
        }
    }
    let mut scene = Scene { settings: BTreeMap::new(), things: Vec::new() };
    let mut material = Line::default();
    for line in lines {
        match line.0.as_str() {
            "sphere" | "quad" => scene.things.push((line, material.clone())),
            "lambertian" | "metal" | "dielectric" | "light" | "normals" => material = line,
            _ => drop(scene.settings.insert(line.0, line.1)),
        }
    }
    scene
}
