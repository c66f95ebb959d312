// `dist/glasslab.js`, a classic script.

import { defineElements } from "./define.ts";

void defineElements();
