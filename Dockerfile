FROM python:3.11-slim-trixie AS build
ARG EXTRAS=cluster
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/var/cache/uv \
    export UV_CACHE_DIR=/var/cache/uv \
    && uv venv /opt/ringtrace \
    && uv pip install --python /opt/ringtrace --link-mode copy --compile-bytecode \
        --torch-backend cpu --constraint constraints.txt ".[$EXTRAS]"

FROM python:3.11-slim-trixie
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN useradd --uid 1000 --user-group --home-dir /tmp --no-create-home ringtrace \
    && install --directory --owner ringtrace --group ringtrace --mode 700 /data /backups /results
COPY --from=build /opt/ringtrace /opt/ringtrace
# UTF-8 throughout, for Korean in file names, arguments and output.
ENV PATH=/opt/ringtrace/bin:$PATH \
    LANG=C.UTF-8 \
    PYTHONUTF8=1 \
    PYTHONUNBUFFERED=1 \
    HF_HOME=/data/downloads \
    RINGTRACE_WORKSPACE=/data/workspace
USER 1000:1000
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["ringtrace"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
