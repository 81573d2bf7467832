package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Tools;
import inet.ipaddr.IPAddressString;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps a child from the operator where the sandbox cannot. */
class HardeningTest {
    /** No network plugin runs here, so this reads the policy as the API server stores it. It connects to nothing. */
    @Test
    void theNetworkPolicyLetsOnlyDnsReachMetadataAddresses() {
        ControlPlane cluster = ControlPlane.shared();
        OperatorProcess.identity(cluster);
        NetworkPolicy policy = cluster.client()
                .network()
                .v1()
                .networkPolicies()
                .inNamespace(OperatorProcess.NAMESPACE)
                .withName("loam")
                .require();
        var pod = cluster.client()
                .apps()
                .deployments()
                .inNamespace(OperatorProcess.NAMESPACE)
                .withName("loam")
                .require()
                .getSpec()
                .getTemplate();

        assertThat(pod.getMetadata().getLabels())
                .containsAllEntriesOf(policy.getSpec().getPodSelector().getMatchLabels());
        assertThat(policy.getSpec().getPolicyTypes()).contains("Egress");
        List<NetworkPolicyEgressRule> beyondDns = policy.getSpec().getEgress().stream()
                .filter(rule -> rule.getPorts().isEmpty()
                        || rule.getPorts().stream()
                                .anyMatch(port -> port.getPort().getIntVal() != 53))
                .toList();
        assertThat(List.of(
                        "169.254.169.254",
                        "169.254.170.23",
                        "168.63.129.16",
                        "100.100.100.200",
                        "fe80::1",
                        "fd00:ec2::254",
                        "fd00:ec2::23",
                        "fd20:ce::254"))
                .noneMatch(address -> beyondDns.stream().anyMatch(rule -> allows(rule, address)));
        assertThat(List.of("10.0.0.1", "192.0.2.1", "2001:db8::1"))
                .allMatch(address -> beyondDns.stream().anyMatch(rule -> allows(rule, address)));
    }

    private static boolean allows(NetworkPolicyEgressRule rule, String address) {
        Predicate<String> holds = range -> new IPAddressString(range).prefixContains(new IPAddressString(address));
        return rule.getTo().isEmpty()
                || rule.getTo().stream()
                        .map(NetworkPolicyPeer::getIpBlock)
                        .filter(Objects::nonNull)
                        .anyMatch(block -> holds.test(block.getCidr())
                                && block.getExcept().stream().noneMatch(holds));
    }

    /** Its socket would let a child run code in the operator, on kernels where Landlock does not guard sockets. */
    @Test
    void theOperatorsJvmCannotBeAttachedTo(@TempDir Path folder) throws IOException {
        Path script = Files.copy(
                Tools.PROJECT.resolve("src/dist/loam"),
                Files.createDirectory(folder.resolve("bin")).resolve("loam"));
        Path lib = Files.createDirectory(folder.resolve("lib"));
        Files.createFile(lib.resolve("loam.jar"));
        Files.writeString(lib.resolve("java-home"), System.getProperty("java.home") + "\n");

        Command flags = Command.run(
                folder,
                Map.of("LOAM_JAVA_OPTS", "-XX:+PrintFlagsFinal -version"),
                "/bin/sh",
                script.toString(),
                "operator");

        assertThat(flags.succeeded().err().lines().filter(line -> line.contains("DisableAttachMechanism")))
                .singleElement()
                .asString()
                .contains("= true");
    }
}
