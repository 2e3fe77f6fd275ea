// The waiting page goes on once there is an answer. Only a tab in view does, so that two do not sign in at once.

function goOn() {
  const link = document.getElementById("go-on");
  if (link && !document.hidden) location.replace(link.href);
}

for (const change of ["live:shown", "visibilitychange"]) document.addEventListener(change, goOn);
