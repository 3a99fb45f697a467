/**
 * A frame's `sandbox` without `allow-forms` sends no submit event, although no form here goes
 * anywhere. So a click on a form's button sends one itself. Enter in a field makes that click too.
 */
export function submitOnClick(event: MouseEvent): void {
  const submitter = event.target instanceof Element ? event.target.closest("button") : null;
  const form = submitter?.type === "submit" ? submitter.form : null;
  if (!form) {
    return;
  }
  event.preventDefault();
  if (form.noValidate || form.reportValidity()) {
    form.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter }));
  }
}
