package dev.loam.engine.install;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** One run's requests. Each is tried three times, and no message quotes what a server sent. */
record Downloads(Http http, Cancellation cancellation) {
    private static final long DOCUMENT_LIMIT = 16L << 20;
    private static final List<Long> PAUSES_IN_MILLISECONDS = List.of(200L, 1000L);
    private static final ObjectMapper JSON = new ObjectMapper();

    interface Reader<T> {
        T read(Http.Response response) throws IOException;
    }

    /** @param uri where it was found in the end; relative addresses in it start there */
    record Document(URI uri, JsonNode json, Optional<String> terraformGet) {
        String text(String field) {
            return Optional.ofNullable(json.path(field).textValue())
                    .orElseThrow(() -> invalid(uri, "has no \"" + field + "\""));
        }

        URI link(String field) {
            return Urls.resolve(uri, text(field));
        }
    }

    /** Empty for status 404. */
    Optional<Document> json(URI uri, Optional<String> authorization) {
        return find(uri, authorization, response -> {
            try {
                return new Document(response.uri(), JSON.readTree(bytes(response)), response.header("X-Terraform-Get"));
            } catch (JacksonException malformed) {
                throw invalid(uri, "is not JSON");
            }
        });
    }

    byte[] bytes(URI uri) {
        return get(uri, Optional.empty(), Downloads::bytes);
    }

    Path file(URI uri, Optional<String> authorization, Path file, long limit) {
        return get(uri, authorization, response -> {
            Files.copy(response.body(limit), file, StandardCopyOption.REPLACE_EXISTING);
            return file;
        });
    }

    <T> T get(URI uri, Optional<String> authorization, Reader<T> reader) {
        return find(uri, authorization, reader).orElseThrow(() -> refused(uri, 404));
    }

    private <T> Optional<T> find(URI uri, Optional<String> authorization, Reader<T> reader) {
        return retrying(uri, () -> {
            try (Http.Response response = open(Http.Call.get(uri, authorization))) {
                if (response.status() == 404) {
                    return Optional.empty();
                }
                if (response.status() / 100 != 2) {
                    throw refused(uri, response.status());
                }
                return Optional.of(reader.read(response));
            }
        });
    }

    /** Throws an {@link IOException} for the statuses with which a server asks to be tried again. */
    Http.Response open(Http.Call call) throws IOException {
        Http.Response response = http.open(call, cancellation);
        if (response.status() == 429 || response.status() >= 500) {
            response.close();
            throw new IOException("the server answered with status " + response.status());
        }
        return response;
    }

    <T> T retrying(URI uri, Cache.Work<T> attempt) {
        for (int failures = 0; ; failures++) {
            try {
                return attempt.run();
            } catch (SSLHandshakeException | SSLPeerUnverifiedException untrusted) {
                cancellation.check();
                throw new InstallException(
                        "Download failed",
                        "No trusted TLS connection to " + Urls.shown(uri) + ": " + InstallException.reason(untrusted)
                                + ". Give a private certificate authority in SSL_CERT_FILE or SSL_CERT_DIR, or as ca.crt in a Git source's Secret.");
            } catch (IOException failure) {
                cancellation.check();
                if (failures == PAUSES_IN_MILLISECONDS.size()) {
                    throw new InstallException(
                            "Download failed",
                            "Cannot get " + Urls.shown(uri) + ": " + InstallException.reason(failure) + ".");
                }
                pause(PAUSES_IN_MILLISECONDS.get(failures));
            }
        }
    }

    static byte[] bytes(Http.Response response) throws IOException {
        return response.body(DOCUMENT_LIMIT).readAllBytes();
    }

    static InstallException invalid(URI uri, String fault) {
        return new InstallException("Invalid answer", "The answer from " + Urls.shown(uri) + " " + fault + ".");
    }

    private static InstallException refused(URI uri, int status) {
        return new InstallException(
                "Download failed",
                Urls.shown(uri) + " answered with status " + status + "."
                        + (status == 401 || status == 403
                                ? " The token for that host is missing, wrong or expired."
                                : ""));
    }

    private void pause(long milliseconds) {
        CompletableFuture<Boolean> over =
                new CompletableFuture<Boolean>().completeOnTimeout(true, milliseconds, TimeUnit.MILLISECONDS);
        try (var _ = cancellation.onCancel(() -> over.complete(false))) {
            over.join();
        }
        cancellation.check();
    }
}
