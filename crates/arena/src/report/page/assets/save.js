// A saved chart leaves the page's style sheet behind, and so has the colours for paper.
for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector(".save").onclick = () => {
    const svg = new XMLSerializer().serializeToString(figure.querySelector(".wide svg"));
    const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    Object.assign(document.createElement("a"), { href, download: `${figure.id}.svg` }).click();
  };
}
