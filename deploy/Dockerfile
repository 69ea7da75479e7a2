# The full image has a C compiler, which only the build needs.
FROM python:3.13 AS build

WORKDIR /src
COPY . .
RUN pip wheel --no-deps --wheel-dir dist .

FROM python:3.13-slim

COPY --from=build /src/dist /src/deploy/requirements.txt /src/
RUN pip install --no-cache-dir --constraint /src/requirements.txt /src/*.whl \
    && barlang --version | grep compiled \
    && useradd --create-home barlang \
    && install -d -o barlang /den /den/logs

WORKDIR /den
COPY examples examples
USER barlang
ENTRYPOINT ["barlang"]
