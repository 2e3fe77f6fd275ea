from django.urls import path

from . import views

urlpatterns = [
    path("integrations/webhooks/", views.webhooks, name="webhooks"),
    path("integrations/webhooks/<int:webhook_id>/", views.webhook, name="webhook"),
    path("integrations/webhooks/<int:webhook_id>/<slug:action>/", views.webhook_action, name="webhook_action"),
    path("integrations/deliveries/<int:delivery_id>/again/", views.redeliver, name="redeliver"),
]
