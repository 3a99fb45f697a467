import { expose } from "comlink";
import { engineFrom } from "../../wasm/api/engine.ts";
import { createService } from "./service.ts";

// The page compiles the core once for all workers. Calls may come before it does.
const compiled = new Promise<WebAssembly.Module>((resolve) => {
  addEventListener("message", ({ data }) => data instanceof WebAssembly.Module && resolve(data));
});

expose(createService(compiled.then(engineFrom)));
