// Some browsers keep a page for Back, though told not to store it. By then its reader may have signed out, and a page
// without a socket cannot ask. So it is put away blank, and loaded afresh when it comes back.

addEventListener("pagehide", ({ persisted }) => {
  if (!persisted) return;
  document.documentElement.style.opacity = 0; // hiding it would lose the scroll position
  document.documentElement.inert = true;
});

addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
