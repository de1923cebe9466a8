import { applyPreferences } from "../preferences.ts";
import { start } from "../start.tsx";
import { Console } from "./app.tsx";
import { reword } from "./words.ts";

reword();
// Its own pages are in English, so the parts that it shares with the portal must be too.
start(Console).then(() => applyPreferences({ language: "en" }));
