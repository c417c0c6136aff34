"""Make the README's animation: python docs/shake.py"""

import shutil
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import tremula

TEXT = "The farmer chased the goat with a red umbrella across the bridge."

model = tremula.load("english")
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    file = Path(folder, "shake.html")
    tremula.show(model.sample(model.read_text(TEXT)[0])).save(file)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    size = {"width": 960, "height": 900}
    page = browser.new_page(viewport=size, device_scale_factor=1.5, reduced_motion="reduce")
    page.goto(f"{file.as_uri()}#shake=sigma")
    slider, panel = page.get_by_role("slider"), page.locator(".shake").bounding_box()
    clip = {"x": 0, "y": 0, "width": size["width"], "height": panel["y"] + panel["height"] + 10}
    frames = []
    for step in range(int(slider.get_attribute("max")) + 1):
        slider.fill(str(step))
        slider.blur()
        frames.append(Image.open(BytesIO(page.screenshot(clip=clip))))

durations = [900, *[240] * (len(frames) - 2), 1400]
frames[0].save(
    Path(__file__).with_suffix(".webp"),
    save_all=True,
    append_images=frames[1:],
    duration=durations,
    quality=85,
)
