FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/policies policies
COPY --from=build /app/schema schema
RUN ln -s /app/dist/src/cli/main.js /usr/local/bin/throughline \
  && install -d -o node -g node -m 700 /var/lib/throughline

ENV NODE_ENV=production HOST=0.0.0.0 PORT=4000 THROUGHLINE_DATA_DIR=/var/lib/throughline
# The image's `node` user, by number so that Kubernetes can tell it is not root.
USER 1000:1000
VOLUME /var/lib/throughline
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["throughline"]
CMD ["serve"]
