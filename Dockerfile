FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/steelwheel
RUN /opt/steelwheel/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/steelwheel /opt/steelwheel
RUN useradd --uid 10001 --no-create-home steelwheel && install -d -o steelwheel -m 700 /data
ENV PATH=/opt/steelwheel/bin:$PATH PYTHONUNBUFFERED=1 STEELWHEEL_DATA_DIR=/data
USER 10001
# The backups, and an embedded room's database and key.
VOLUME /data
EXPOSE 8000
CMD ["steelwheel", "serve", "--host", "0.0.0.0", "--port", "8000"]
