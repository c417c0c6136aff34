"""Finding text that is too faint or too small to read, in shadow roots and SVG too."""

from playwright.sync_api import Locator

_SCRIPT = """(root, least) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const paint = (layers) => {
        for (const [colour, opacity] of [["#fff", 1], ...layers]) {
            Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((value) =>
            value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const all = (node) => [...(node.shadowRoot?.children ?? []), ...node.children]
        .flatMap((child) => [child, ...all(child)]);
    const path = (node) =>
        node ? [...path(node.parentElement ?? node.getRootNode().host), node] : [];
    const texts = all(root).filter((node) =>
        [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim())
        && node.getBoundingClientRect().width > 1
        && node.checkVisibility({ opacityProperty: true }) && !node.closest(":disabled"));
    return texts.flatMap((node) => {
        const layers = [];
        const { top, bottom } = node.getBoundingClientRect();
        const middle = (top + bottom) / 2;
        let opacity = 1;
        for (const above of path(node)) {
            const style = getComputedStyle(above);
            opacity *= style.opacity;
            // A slider's value stands above the thumb that it belongs to.
            const behind = above.getBoundingClientRect().top < middle || above.clientHeight > 99;
            if (behind) layers.push([style.backgroundColor, opacity]);
            const paper = above.matches("g") && above.querySelector(":scope > rect");
            const { fill = "none", fillOpacity } = paper ? getComputedStyle(paper) : {};
            if (fill !== "none") layers.push([fill, opacity * fillOpacity]);
        }
        const style = getComputedStyle(node);
        const ink = [node instanceof SVGElement ? style.fill : style.color, opacity];
        const shades = [paint(layers), paint([...layers, ink])];
        const ratio = Math.max(...shades) / Math.min(...shades);
        const size = parseFloat(style.fontSize) * (node.getScreenCTM?.().a ?? 1);
        const facts = `${node.textContent}: ${ratio.toFixed(2)} to 1, ${size.toFixed(1)} px`;
        const isIcon = style.fontFamily.includes("Material");
        return ratio < (isIcon ? 3 : 4.5) || size < least ? [facts] : [];
    });
}"""


def illegible(root: Locator, least: float = 11) -> list[str]:
    """The texts under `root` with less than WCAG AA's contrast, or fewer pixels than `least`."""
    return root.evaluate(_SCRIPT, least)  # type: ignore[no-any-return]
