// The site in a real browser. `cargo test -p tempi --test browser -- --ignored` runs it.

import { after } from "node:test";
import { closeBrowser } from "./person.js";
import "./games.test.js";
import "./orders.test.js";
import "./club.test.js";
import "./editor.test.js";
import "./learning.test.js";

after(closeBrowser);
