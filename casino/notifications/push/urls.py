from django.urls import path

from . import views

urlpatterns = [
    path("accounts/push/", views.push, name="push"),
    path("accounts/push/on/", views.subscribe, name="push_on"),
    path("accounts/push/state/", views.state, name="push_state"),
    path("accounts/push/renew/", views.renew, name="push_renew"),
    path("accounts/push/<int:subscription_id>/off/", views.unsubscribe, name="push_off"),
    path("accounts/push/<int:subscription_id>/test/", views.send_test, name="push_test"),
    path("accounts/push/screen/", views.note_screen, name="push_screen"),
    path("service-worker.js", views.service_worker, name="service_worker"),
]
