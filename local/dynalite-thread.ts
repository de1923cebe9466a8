import { parentPort, workerData } from "node:worker_threads";
import { startDynalite } from "./dynalite.ts";

// A thread of its own gives the table a second core, and still dies with the process.
parentPort?.postMessage((await startDynalite(workerData.path, workerData)).url);
