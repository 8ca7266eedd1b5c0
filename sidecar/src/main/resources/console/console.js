/// <reference lib="dom" />
'use strict';
// The Copy buttons. Everything else works without a script, and browsers offer the clipboard only
// on https and loopback, so the buttons start hidden.

document.querySelectorAll('button[data-copy]').forEach((button) => {
  button.toggleAttribute('hidden', !navigator.clipboard);
  button.addEventListener('click', async () => {
    await navigator.clipboard.writeText(button.closest('section')?.querySelector('pre')?.textContent ?? '');
    button.textContent = 'Copied';
    setTimeout(() => (button.textContent = 'Copy'), 2000);
  });
});
