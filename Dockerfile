FROM python:3.11-slim-bookworm

# The font with which an e-mail's text is shown.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-nanum && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary=:all: -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system --uid 10001 jangbu \
    && install -d -o jangbu -m 700 /data

USER 10001
WORKDIR /data
ENV JANGBU_DATA_DIR=/data JANGBU_LOG_FORMAT=json
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["jangbu"]
CMD ["serve", "--host", "0.0.0.0"]
