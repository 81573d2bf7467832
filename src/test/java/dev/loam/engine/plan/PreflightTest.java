package dev.loam.engine.plan;

import static dev.loam.testing.Providers.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.plugin.Plugins;
import dev.loam.engine.process.Children;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Moto;
import dev.loam.testing.Postgres;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The providers run in the sandbox, as they do in the operator. */
class PreflightTest {
    private static final Optional<NameCheck> FREE = Optional.of(new NameCheck.Free());

    @TempDir
    Path folder;

    private final class Subject implements AutoCloseable {
        private final Plugins plugins =
                new Plugins(Tools.PROJECT.resolve("target/test-data/preflight"), Plugins.Settings.shared());
        private final Children children;
        private final ProviderSource source;
        private final ProviderFactory factory;
        private final Provider provider;

        Subject(String name, Map<String, String> environment, String configuration) {
            children = Launcher.sandboxed().open(context(folder, environment));
            source = unpacked(name).source();
            factory = plugins.factory(unpacked(name), children, "stack", new Cancellation());
            provider = configured(factory, configuration);
        }

        Optional<NameCheck> check(String type, String arguments) {
            return check(
                    type,
                    planCreate(provider, managed(factory, type), arguments).value());
        }

        Optional<NameCheck> check(String type, Value planned) {
            return Preflight.check(provider, source, managed(factory, type), planned, Value.NULL);
        }

        /** Free until it is created; then taken, under an id that imports it. */
        String takes(String typeName, String arguments) {
            var type = managed(factory, typeName);
            assertThat(check(typeName, arguments)).as(typeName).isEqualTo(FREE);

            Value created = create(provider, type, arguments).value();

            assertThat(Preflight.name(source, type, created))
                    .isPresent()
                    .isEqualTo(Preflight.name(
                            source, type, planCreate(provider, type, arguments).value()));
            assertThat(check(typeName, arguments)).as(typeName).containsInstanceOf(NameCheck.Taken.class);
            String id = ((NameCheck.Taken) check(typeName, arguments).orElseThrow()).importId();
            assertThat(result(provider.read(
                                    type,
                                    result(provider.importById(type, id))
                                            .getFirst()
                                            .object(),
                                    Value.NULL))
                            .value()
                            .isNull())
                    .isFalse();
            return id;
        }

        /** Tries each of this provider's lines in the table, with the same text for every part of the name. */
        void findsEveryTypeFree(String text, Map<String, String> otherTexts, Set<String> exceptions) {
            Map<String, Optional<NameCheck>> notFree = new TreeMap<>();
            for (String type : NamedType.all()) {
                if (type.startsWith(source.type() + "_") && !exceptions.contains(type)) {
                    Schema schema = managed(factory, type).schema();
                    Map<String, Value> object = new HashMap<>();
                    schema.attributes().forEach((name, attribute) -> {
                        if (attribute.type().equals(Type.STRING)
                                && !Set.of("region", "namespace").contains(name)) {
                            object.put(
                                    name, Value.of(otherTexts.getOrDefault(type, otherTexts.getOrDefault(name, text))));
                        }
                    });
                    object.put(
                            "metadata", Value.object(Map.of("namespace", Value.of("default"), "name", Value.of(text))));
                    notFree.put(type, check(type, Value.object(object)));
                    notFree.remove(type, FREE);
                }
            }
            assertThat(notFree).isEmpty();
        }

        @Override
        public void close() {
            children.close();
            plugins.close();
        }
    }

    @Test
    void aws() {
        try (Moto moto = Moto.start();
                Subject aws = new Subject("aws", moto.environment(), """
                        {"s3_use_path_style": true, "skip_metadata_api_check": "true",
                         "skip_requesting_account_id": true, "skip_credentials_validation": true, "max_retries": 1}""")) {
            String parameter = "{\"name\":\"/a/b\",\"type\":\"String\",\"value\":\"v\",%s}";
            assertThat(aws.takes("aws_iam_user", "{\"name\":\"ada@example.test\"}"))
                    .isEqualTo("ada@example.test");
            assertThat(aws.takes("aws_ssm_parameter", parameter.formatted("\"region\":\"eu-west-1\"")))
                    .isEqualTo("/a/b@eu-west-1");
            assertThat(aws.check("aws_ssm_parameter", parameter.formatted("\"region\":\"eu-west-2\"")))
                    .isEqualTo(FREE);
            assertThat(aws.check(
                            "aws_ssm_parameter", parameter.formatted("\"region\":\"eu-west-1\",\"overwrite\":true")))
                    .isEmpty();
            assertThat(aws.takes("aws_s3_bucket", "{\"bucket\":\"logs\"}")).isEqualTo("logs@us-east-1");
            assertThat(aws.takes("aws_sns_topic", "{\"name\":\"alerts\",\"region\":\"eu-west-1\"}"))
                    .isEqualTo("arn:aws:sns:eu-west-1:123456789012:alerts");
            assertThat(aws.check("aws_iam_user", Value.object(Map.of("name", Value.unknown(Type.STRING)))))
                    .isEmpty();
            String policy = Text.quote(
                    "{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"s3:*\",\"Resource\":\"*\"}]}");
            assertThat(aws.takes("aws_iam_policy", "{\"name\":\"reader\",\"policy\":%s}".formatted(policy)))
                    .isEqualTo("arn:aws:iam::123456789012:policy/reader");
            assertThat(aws.check("aws_vpc", "{}")).isEmpty();
            for (String type : List.of(
                    "aws_secretsmanager_secret", "aws_cloudwatch_log_group", "aws_ecr_repository", "aws_iam_group")) {
                assertThat(aws.takes(type, "{\"name\":\"shop\"}")).contains("shop");
            }
            // Moto does not speak the protocol that the provider uses for CloudWatch.
            aws.findsEveryTypeFree(
                    "unused",
                    Map.of("aws_kms_alias", "alias/unused", "event_bus_name", "default", "path", "/"),
                    Set.of("aws_cloudwatch_dashboard", "aws_cloudwatch_metric_alarm"));
        }
    }

    @Test
    void kubernetes() throws IOException {
        ControlPlane cluster = ControlPlane.shared();
        String namespace = cluster.newNamespace();
        Files.copy(cluster.kubeconfig(), folder.resolve("admin"));
        Files.copy(cluster.kubeconfigFor(namespace, "powerless"), folder.resolve("powerless"));
        String configMap = "{\"metadata\":{\"namespace\":\"%s\",\"name\":\"settings\"}}".formatted(namespace);
        String manifest = "{\"manifest\":{\"apiVersion\":\"v1\",\"kind\":\"%s\",\"metadata\":%s}}";
        try (Subject admin = new Subject("kubernetes", Map.of(), "{\"config_path\":\"admin\"}");
                Subject powerless = new Subject("kubernetes", Map.of(), "{\"config_path\":\"powerless\"}")) {
            assertThat(admin.takes("kubernetes_config_map_v1", configMap)).isEqualTo(namespace + "/settings");
            assertThat(powerless.check("kubernetes_config_map_v1", configMap)).isEmpty();
            assertThat(admin.takes(
                            "kubernetes_manifest",
                            manifest.formatted(
                                    "ConfigMap", "{\"namespace\":\"%s\",\"name\":\"other\"}".formatted(namespace))))
                    .isEqualTo("apiVersion=v1,kind=ConfigMap,namespace=%s,name=other".formatted(namespace));
            assertThat(admin.check("kubernetes_manifest", manifest.formatted("Namespace", "{\"name\":\"default\"}")))
                    .contains(new NameCheck.Taken("apiVersion=v1,kind=Namespace,name=default"));
            admin.findsEveryTypeFree("unused", Map.of(), Set.of("kubernetes_manifest"));
        }
    }

    @Test
    void postgresql() {
        try (Postgres server = Postgres.start();
                Subject postgresql = new Subject("postgresql", server.environment(), "{}");
                Subject stranger = new Subject("postgresql", server.environment(), "{\"password\":\"wrong\"}")) {
            assertThat(postgresql.takes("postgresql_role", "{\"name\":\"tenant\"}"))
                    .isEqualTo("tenant");
            assertThat(postgresql.takes("postgresql_database", "{\"name\":\"shop\"}"))
                    .isEqualTo("shop");
            assertThat(postgresql.takes("postgresql_schema", "{\"name\":\"orders\",\"database\":\"shop\"}"))
                    .isEqualTo("shop.orders");
            assertThat(postgresql.check(
                            "postgresql_role",
                            Value.object(Map.of("name", Value.of("tenant").marked(Mark.SECRET)))))
                    .contains(new NameCheck.Taken("(sensitive value)"));
            assertThat(stranger.check("postgresql_role", "{\"name\":\"other\"}"))
                    .isEmpty();
            postgresql.findsEveryTypeFree("unused", Map.of("database", "shop"), Set.of());
        }
    }
}
