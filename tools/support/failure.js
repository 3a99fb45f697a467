/** Ends a task with a message that tells the user what to do. It is shown with no stack trace. */
export class Failure extends Error {}
