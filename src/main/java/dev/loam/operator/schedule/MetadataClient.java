package dev.loam.operator.schedule;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;

/** A client whose lists and watches get metadata alone, so that other people's Secrets never reach the operator. */
final class MetadataClient {
    private MetadataClient() {}

    /** It shares the connections of the client given, and ends with it. */
    static KubernetesClient from(KubernetesClient client) {
        Interceptor metadataOnly = new Interceptor() {
            @Override
            public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                boolean watch = String.valueOf(request.uri().getQuery()).contains("watch=true");
                builder.setHeader(
                        "Accept",
                        "application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata" + (watch ? "" : "List"));
            }
        };
        HttpClient.Factory shared = new HttpClient.Factory() {
            @Override
            public HttpClient.Builder newBuilder() {
                return (HttpClient.Builder)
                        client.getHttpClient().newBuilder().addOrReplaceInterceptor("metadata", metadataOnly);
            }

            @Override
            public HttpClient.Builder newBuilder(Config config) {
                return newBuilder();
            }
        };
        // An empty list of metadata has null for its items.
        ObjectMapper json = new ObjectMapper();
        json.configOverride(List.class).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        KubernetesSerialization serialization = new KubernetesSerialization(json, false);
        // A watch that has fallen behind learns it from a Status, and must then list again.
        serialization.registerKubernetesResource("v1", "Status", Status.class);
        return new KubernetesClientBuilder()
                .withConfig(client.getConfiguration())
                .withKubernetesSerialization(serialization)
                .withHttpClientFactory(shared)
                .build();
    }
}
