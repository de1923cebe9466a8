import { Portal } from "./app.tsx";
import { start } from "./start.tsx";

start(Portal);
