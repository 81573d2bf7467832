package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * The objects of one kind in one namespace. It speaks to the API server below the typed client, which cannot ask for
 * metadata alone and copies each megabyte several times.
 */
record Shelf(HttpClient http, String server, Kind kind, String namespace) {
    static final int ATTEMPTS = 8;

    private static final String JSON = "application/json";
    private static final String METADATA = JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
    private static final String METADATA_LIST = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

    enum Kind {
        SECRET("api/v1", "secrets", "Secret", "data"),
        CONFIG_MAP("api/v1", "configmaps", "ConfigMap", "binaryData"),
        LEASE("apis/coordination.k8s.io/v1", "leases", "Lease", "spec");

        private final String group;
        private final String plural;
        private final String title;
        private final String dataField;

        Kind(String group, String plural, String title, String dataField) {
            this.group = group;
            this.plural = plural;
            this.title = title;
            this.dataField = dataField;
        }

        static Kind of(StateKind kind) {
            return kind == StateKind.SECRET ? SECRET : CONFIG_MAP;
        }
    }

    private record Answer(int code, JsonNode body) {
        boolean succeeded() {
            return code / 100 == 2;
        }

        /** By its reason, since a proxy's own 404 must not pass for a missing state. */
        boolean is(String reason) {
            return !succeeded() && body.path("reason").asText().equals(reason);
        }
    }

    String describe(String name) {
        return "the " + kind.title + " " + namespace + "/" + name;
    }

    KubeObject blank(String name) {
        ObjectNode json = Json.object()
                .put("apiVersion", kind.group.substring(kind.group.indexOf('/') + 1))
                .put("kind", kind.title);
        json.putObject("metadata").put("name", name);
        return new KubeObject(json, kind.dataField);
    }

    Optional<KubeObject> get(String name) {
        return unlessRaced(send(request("/" + name, JSON)), "read", name);
    }

    Optional<KubeObject> getMetadata(String name) {
        return unlessRaced(send(request("/" + name, METADATA)), "read", name);
    }

    /** With an empty namespace, those of all namespaces. */
    List<KubeObject> listMetadata(String label, String value) {
        Answer answer = send(request(
                "?labelSelector=" + URLEncoder.encode(label + "=" + value, StandardCharsets.UTF_8), METADATA_LIST));
        if (!answer.succeeded()) {
            throw failure(answer, "list", "*");
        }
        return answer.body().path("items").valueStream().map(this::object).toList();
    }

    /** Creates a new object, or replaces one that still has the version that was read. Empty if another came first. */
    Optional<KubeObject> save(KubeObject object) {
        boolean isNew = object.version().isEmpty();
        Answer answer = send(
                isNew ? request("", METADATA) : request("/" + object.name(), METADATA),
                isNew ? "POST" : "PUT",
                JSON,
                object.json());
        if (isNew && isClosed(answer)) {
            throw new StateException.Unavailable(
                    "Cannot create %s, since the namespace is being deleted or is gone."
                            .formatted(describe(object.name())),
                    true);
        }
        return unlessRaced(answer, "write", object.name()).map(saved -> withMetadataOf(saved, object));
    }

    /** Like {@link #save}, and sends no data. */
    Optional<KubeObject> saveMetadata(KubeObject object) {
        JsonNode patch =
                Json.object().put("op", "replace").put("path", "/metadata").set("value", object.metadata());
        Answer answer =
                send(request("/" + object.name(), METADATA), "PATCH", "application/json-patch+json", List.of(patch));
        return unlessRaced(answer, "write", object.name()).map(saved -> withMetadataOf(saved, object));
    }

    /** Does nothing if the object is missing or already so. */
    void changeMetadata(String name, UnaryOperator<KubeObject> change) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<KubeObject> changed = getMetadata(name)
                    .flatMap(old -> Optional.of(change.apply(old)).filter(wanted -> !wanted.equals(old)));
            if (changed.isEmpty() || saveMetadata(changed.get()).isPresent()) {
                return;
            }
        }
        throw contended(name);
    }

    /** Deletes it although it is protected. */
    void discard(String name) {
        delete(name, Json.object());
    }

    /** Says whether it is gone, which it is not if it has changed since it was read. */
    boolean discardIfUnchanged(KubeObject object) {
        ObjectNode options = Json.object();
        options.putObject("preconditions").put("uid", object.uid()).put("resourceVersion", object.version());
        if (delete(object.name(), options)) {
            return true;
        }
        // The reply to a first attempt may have been lost.
        return getMetadata(object.name())
                .map(latest -> latest.isBeingDeleted() && !object.isBeingDeleted() && discardIfUnchanged(latest))
                .orElse(true);
    }

    /** Whether the namespace is terminating or gone, as a create that stores nothing finds out. */
    boolean isClosed() {
        Answer answer = send(
                request("?dryRun=All", METADATA),
                "POST",
                JSON,
                blank("loam-probe").json());
        // A quota or a policy that refuses is asked only after the namespace.
        if (answer.code() >= 500 || answer.is("TooManyRequests") || answer.is("Unauthorized")) {
            throw failure(answer, "try out", "loam-probe");
        }
        return isClosed(answer);
    }

    StateException contended(String name) {
        return new StateException.Unavailable("Something else keeps changing %s.".formatted(describe(name)));
    }

    private boolean delete(String name, ObjectNode options) {
        Answer answer = send(request("/" + name, JSON), "DELETE", JSON, options);
        if (unlessRaced(answer, "delete", name).filter(KubeObject::isProtected).isPresent()) {
            changeMetadata(name, object -> object.isBeingDeleted() ? object.withProtection(false) : object);
        }
        return !answer.is("Conflict");
    }

    private static boolean isClosed(Answer answer) {
        return answer.is("NotFound")
                || answer.body().at("/details/causes/0/reason").asText().equals("NamespaceTerminating");
    }

    private Optional<KubeObject> unlessRaced(Answer answer, String verb, String name) {
        if (answer.succeeded()) {
            return Optional.of(object(answer.body()));
        }
        if (answer.is("NotFound") || answer.is("Conflict") || answer.is("AlreadyExists")) {
            return Optional.empty();
        }
        throw failure(answer, verb, name);
    }

    private KubeObject object(JsonNode body) {
        if (!(body instanceof ObjectNode json) || !json.has("metadata")) {
            throw new StateException.Unavailable("The API server's answer is not an object.");
        }
        json.withObjectProperty("metadata").remove("managedFields");
        return new KubeObject(json, kind.dataField);
    }

    private static KubeObject withMetadataOf(KubeObject saved, KubeObject sent) {
        return sent.edit(copy -> copy.set("metadata", saved.metadata()));
    }

    private StateException failure(Answer answer, String verb, String name) {
        return new StateException.Unavailable("Cannot %s %s: %s"
                .formatted(verb, describe(name), answer.body().path("message").asText("HTTP status " + answer.code())));
    }

    private HttpRequest.Builder request(String rest, String accept) {
        String collection = URLUtils.pathJoin(
                server, kind.group + (namespace.isEmpty() ? "" : "/namespaces/" + namespace), kind.plural);
        return http.newHttpRequestBuilder()
                .uri(collection + rest)
                .header("Accept", accept)
                .timeout(30, TimeUnit.SECONDS);
    }

    private Answer send(HttpRequest.Builder request, String method, String contentType, Object body) {
        // As text, because the client could not send a stream a second time.
        return send(request.method(method, contentType, new String(Json.bytes(body), StandardCharsets.UTF_8)));
    }

    private Answer send(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response =
                    http.sendAsync(request.build(), byte[].class).join();
            return new Answer(response.code(), Json.parse(Objects.requireNonNullElse(response.body(), new byte[0])));
        } catch (CompletionException | IllegalStateException failure) {
            throw new StateException.Unavailable("The API server did not answer: "
                    + Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
        }
    }
}
