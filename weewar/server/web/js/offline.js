// A replay in a file of its own.

import { controlReplay } from "./replay.js";
import { Screen } from "./screen.js";

controlReplay(await Screen.open());
