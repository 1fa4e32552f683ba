/**
 * An answer can come between the two clicks of a double click. The second would then be a new
 * action with a new key, or would land on whichever button has moved under the pointer.
 * `data-single-click` asks the same for another control.
 */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent): void => {
    const isOnButton =
      event.target instanceof Element && event.target.closest('button, a, [data-single-click]');
    if (event.detail < 2 || !isOnButton) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener('click', ignore, { capture: true });
}
