// The page's tests. They run in one process, so that they share one browser and take turns.

import "./view.js";
import "./settings.js";
import "./queries.js";
import "./placing.js";
import "./crowd.js";
import "./files.js";
