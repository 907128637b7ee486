import { workerData } from "piscina";
import { hostedBackend } from "./hosted.js";

export default hostedBackend(workerData);
