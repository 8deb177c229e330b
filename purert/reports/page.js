"use strict";
// Each comparison zooms and scrolls its three panes as one, and reads out the pixel under the pointer.
for (const section of document.querySelectorAll("section:has(.panes)")) {
  const panes = [...section.querySelectorAll(".pane")];
  const images = panes.map((pane) => pane.firstElementChild);
  const slider = section.querySelector("input");
  const readout = section.querySelector("output");
  const probe = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  const valueAt = (image, x, y) => {
    probe.drawImage(image, x, y, 1, 1, 0, 0, 1, 1);
    return probe.getImageData(0, 0, 1, 1).data.slice(0, 3).join(" ");
  };
  const read = (x, y) => {
    const [reference, candidate, mark] = images.map((image) => valueAt(image, x, y));
    const state = reference === candidate ? "exact" : mark === "255 0 0" ? "wrong" : "tolerated";
    readout.textContent = `(${x}, ${y}) reference ${reference}, candidate ${candidate}: ${state}`;
  };
  // `across` and `down` are the shares of the picture at which the middle of the view is to be.
  const zoom = (across, down) => {
    for (const pane of panes) {
      pane.style.aspectRatio = `${images[0].naturalWidth} / ${images[0].naturalHeight}`;
      pane.style.setProperty("--zoom", 2 ** slider.value);
      pane.scrollTo(
        across * pane.scrollWidth - pane.clientWidth / 2,
        down * pane.scrollHeight - pane.clientHeight / 2,
      );
    }
  };

  slider.addEventListener("input", () => {
    const [pane] = panes;
    zoom(
      (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth,
      (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight,
    );
  });
  for (const pane of panes) {
    const image = pane.firstElementChild;
    pane.addEventListener("scroll", () => {
      for (const other of panes) if (other !== pane) other.scrollTo(pane.scrollLeft, pane.scrollTop);
    });
    image.addEventListener("mousemove", (event) => {
      const box = image.getBoundingClientRect();
      const at = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
      read(
        at((event.clientX - box.left) / box.width, image.naturalWidth),
        at((event.clientY - box.top) / box.height, image.naturalHeight),
      );
    });
  }
  for (const details of section.querySelectorAll("details[data-x]")) {
    const [x, y] = [Number(details.dataset.x), Number(details.dataset.y)];
    details.querySelector("button").addEventListener("click", () => {
      slider.value = Math.ceil(Math.log2(images[0].naturalWidth / 24));
      zoom((x + 0.5) / images[0].naturalWidth, (y + 0.5) / images[0].naturalHeight);
      read(x, y);
    });
  }
}

// A link to a student opens that student's part.
const openTarget = () => document.querySelector(":target")?.closest("details")?.setAttribute("open", "");
addEventListener("hashchange", openTarget);
openTarget();
