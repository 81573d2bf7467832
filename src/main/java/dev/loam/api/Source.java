package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value =
                "[has(self.inline), has(self.config), has(self.configMapRef), has(self.git), has(self.fluxRef), has(self.module)].exists_one(given, given)",
        message = "give exactly one of inline, config, configMapRef, git, fluxRef and module")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Source(
        @JsonPropertyDescription("The files themselves: text by path, such as main.tf or modules/net/main.tf.")
        @Nullable
        Map<String, String> inline,

        @PreserveUnknownFields @JsonPropertyDescription("One file in the .tf.json syntax, written as YAML.") @Nullable
        ObjectNode config,

        @JsonPropertyDescription("A ConfigMap with a file in each key.") @Nullable
        Reference configMapRef,

        @JsonPropertyDescription("A Git repository, over HTTPS or SSH. Each run looks for a new commit.") @Nullable
        Git git,

        @JsonPropertyDescription("A Flux source. A new artifact starts a run.") @Nullable
        FluxReference fluxRef,

        @JsonPropertyDescription("A module from a registry, Git or an archive, run as the root module.") @Nullable
        Module module,

        @Size(max = 1024)
        @ValidationRule(value = Reference.PATH_RULE, message = Reference.PATH_MESSAGE)
        @JsonPropertyDescription("The folder of the root module within the source. By default its top.")
        @Nullable
        String path,

        @JsonPropertyDescription("Files laid over the root module, such as provider blocks for a module: text by path.")
        Map<String, String> overlay) {
    public Source {
        overlay = Absent.orEmpty(overlay);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Git(
            @Required
            @Size(min = 1, max = 2048)
            @JsonPropertyDescription("The address: https://, http://, ssh:// or user@host:path.")
            String url,

            @JsonPropertyDescription("What to check out. By default the repository's own default branch.") @Nullable
            GitRevision ref,

            @JsonPropertyDescription(
                    "A Secret with username and password, or bearerToken, or identity and known_hosts; ca.crt is optional.")
            @Nullable
            Reference secretRef) {}

    @ValidationRule(
            value = "[has(self.branch), has(self.tag), has(self.commit)].filter(given, given).size() <= 1",
            message = "give at most one of branch, tag and commit")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record GitRevision(
            @Size(min = 1) @JsonPropertyDescription("A branch, followed as it moves.") @Nullable
            String branch,

            @Size(min = 1) @JsonPropertyDescription("A tag.") @Nullable
            String tag,

            @Pattern("^[0-9a-f]{40}$") @JsonPropertyDescription("A full commit hash.") @Nullable
            String commit) {}

    public record FluxReference(
            @Required @JsonPropertyDescription("The kind of Flux source.")
            FluxKind kind,

            @Required
            @Pattern(Reference.NAME_FORM)
            @Size(max = 253)
            @JsonPropertyDescription("Its name, in the Stack's namespace.")
            String name) {}

    public enum FluxKind {
        @JsonProperty("GitRepository")
        GIT_REPOSITORY("GitRepository", "gitrepositories"),
        @JsonProperty("OCIRepository")
        OCI_REPOSITORY("OCIRepository", "ocirepositories"),
        @JsonProperty("Bucket")
        BUCKET("Bucket", "buckets"),
        @JsonProperty("ExternalArtifact")
        EXTERNAL_ARTIFACT("ExternalArtifact", "externalartifacts");

        private final String kind;
        private final String plural;

        FluxKind(String kind, String plural) {
            this.kind = kind;
            this.plural = plural;
        }

        public String kind() {
            return kind;
        }

        public ResourceDefinitionContext definition() {
            return new ResourceDefinitionContext.Builder()
                    .withGroup("source.toolkit.fluxcd.io")
                    .withVersion("v1")
                    .withKind(kind)
                    .withPlural(plural)
                    .withNamespaced(true)
                    .build();
        }
    }

    @SuppressWarnings("JavaLangClash")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Module(
            @Required @Size(min = 1, max = 2048) @JsonPropertyDescription("The address, as in a module block.")
            String source,

            @JsonPropertyDescription("A version constraint, for a registry module.") @Nullable
            String version) {}
}
