// Uses the playground in headless Chromium. tests/hosts/check-web runs this, and names the browser
// in CHROMIUM.
import "./tests/viewing.js";
import "./tests/playing.js";
import "./tests/keeping.js";
import "./tests/writing.js";
