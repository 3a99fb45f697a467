// How a workspace file is known, whatever its name. The page needs this before the rest is loaded.
export const WORKSPACE_MARK = "ulpscope.workspace.v";

export async function isWorkspace(file: Blob): Promise<boolean> {
  return (await file.slice(0, WORKSPACE_MARK.length).text()) === WORKSPACE_MARK;
}
