/** The value of the input or menu that fired an event. */
export const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

/** A listener for a form that the page handles itself. */
export function onSubmit(handle: () => unknown) {
  return (event: Event) => {
    event.preventDefault();
    handle();
  };
}
