FROM python:3.13-slim

WORKDIR /src
COPY pyproject.toml README.md deploy/requirements.txt ./
COPY services services
COPY shared shared
RUN pip install --no-cache-dir --constraint requirements.txt . \
    && useradd --create-home barlang \
    && install -d -o barlang /den /den/logs

WORKDIR /den
COPY examples examples
USER barlang
ENTRYPOINT ["barlang"]
