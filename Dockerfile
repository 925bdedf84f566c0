FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv --without-pip /opt/warpost \
    && pip --python /opt/warpost/bin/python install --no-cache-dir \
        --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /data --no-create-home warpost \
    && install --directory --owner warpost --mode 700 /data
COPY --from=build /opt/warpost /opt/warpost
ENV PATH=/opt/warpost/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    DATABASE_URL=sqlite:////data/warpost.sqlite3
USER warpost
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=1m --timeout=30s --start-period=1m --retries=2 CMD ["warpost", "health"]
ENTRYPOINT ["warpost"]
CMD ["run"]
