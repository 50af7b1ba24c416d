import "./copy.js";
import "./live.js";
import "./player.js";
import "./times.js";
