import { expose } from "comlink";
import { nest } from "./nesting.ts";

expose({ nest });
