// A button with `data-order` asks first, and takes a reason. What it names is fixed when it is pressed.

const dialog = document.getElementById("order");

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-cancel]")) return dialog.close();
  const button = target.closest("[data-order]");
  if (!button) return;
  const form = dialog.querySelector("form");
  form.action = button.dataset.order;
  form.elements.subject.value = button.dataset.subject ?? "";
  form.elements.next.value = location.pathname + location.search;
  form.elements.why.value = "";
  form.querySelector("p").textContent = button.dataset.ask;
  form.querySelector(".primary").textContent = button.textContent;
  dialog.showModal();
});
