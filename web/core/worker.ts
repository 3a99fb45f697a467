import { expose } from "comlink";
import { createEngine } from "../../wasm/api/index.ts";
import { createService } from "./service.ts";

// The engine is not awaited here, because a message that came meanwhile would find no listener.
expose(createService(createEngine()));
