FROM python:3.11-slim-bookworm AS build

ENV PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source

# Dependencies get a layer of their own, which a change to the code leaves cached.
# The lock file fixes every version; as constraints, it leaves the development tools out.
COPY pyproject.toml requirements.lock ./
RUN python -m venv /opt/searchroc \
    && python -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
print(*project['dependencies'], *project['optional-dependencies']['postgresql'], sep='\n')" > runtime.txt \
    && /opt/searchroc/bin/pip install --no-cache-dir --constraint requirements.lock --requirement runtime.txt

COPY README.md LICENSE ./
COPY migrations migrations
COPY service service
RUN /opt/searchroc/bin/pip install --no-cache-dir --no-deps . \
    && /opt/searchroc/bin/pip check


FROM python:3.11-slim-bookworm

ENV PATH=/opt/searchroc/bin:$PATH \
    PYTHONUNBUFFERED=1
RUN useradd --uid 10001 --create-home searchroc \
    && install --directory --owner searchroc --group searchroc /data
COPY --from=build /opt/searchroc /opt/searchroc

USER 10001
# Without SEARCHROC_DATABASE_URL, the SQLite database is created here.
WORKDIR /data
EXPOSE 8000

# http.client, because urllib would follow the container's proxy settings.
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, os, sys; \
service = http.client.HTTPConnection('127.0.0.1', int(os.getenv('SEARCHROC_PORT') or 8000), timeout=8); \
service.request('GET', '/readyz'); sys.exit(service.getresponse().status != 200)"]

CMD ["searchroc", "serve", "--host", "0.0.0.0"]
