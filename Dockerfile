# BUILD_IMAGE has Maven 3.10 and JDK 25. RUNTIME_IMAGE is Debian or Ubuntu with Java 25 at JAVA_HOME.
ARG BUILD_IMAGE=docker.io/library/maven:3.10-eclipse-temurin-25
ARG RUNTIME_IMAGE=docker.io/library/eclipse-temurin:25-jre

# The jars are the same for amd64 and arm64, so they are built once, natively.
FROM --platform=$BUILDPLATFORM $BUILD_IMAGE AS jars
WORKDIR /loam
COPY .mvn .mvn
COPY pom.xml .
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2/repository mvn --batch-mode --quiet -Dmaven.test.skip package
COPY src/dist/TuneJars.java src/dist/
RUN java -cp "target/lib/*" src/dist/TuneJars.java

FROM $RUNTIME_IMAGE AS base
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 65532 --user-group --create-home --home-dir /var/lib/loam loam

# The AOT cache fits only the Java that made it.
FROM base AS dist
WORKDIR /loam
COPY src/dist src/dist
COPY --from=jars /loam/target target
RUN src/dist/assemble

FROM base
COPY --from=dist /loam/target/dist /opt/loam
ENV PATH=/opt/loam/bin:$PATH LOAM_DATA_DIR=/var/lib/loam LOAM_HTTP=:8080
USER 65532:65532
WORKDIR /var/lib/loam
EXPOSE 8080
ENTRYPOINT ["tini", "--", "loam"]
CMD ["operator"]
