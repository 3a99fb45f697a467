// Where `serve` listens unless told otherwise, and so where `link` points.
export const LOOPBACK = "127.0.0.1";
export const USUAL_PORT = 7540;
