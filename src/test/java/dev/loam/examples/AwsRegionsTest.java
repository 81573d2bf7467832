package dev.loam.examples;

import static dev.loam.examples.Example.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.StackStatus;
import dev.loam.testing.Moto;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AwsRegionsTest {
    /** Only credentials from the role reach this account. */
    private static final String ACCOUNT = "222233334444";

    private final Stacks stacks = Stacks.shared();
    private final Moto moto = Moto.shared();
    private TestStack stack;

    @AfterEach
    void stop() {
        abandon(stack);
    }

    @Test
    void adoptsATakenNameAndDropsARegionInOneEditWithoutStaticKeys() throws IOException {
        Map<String, String> environment = new HashMap<>(moto.environment());
        environment.keySet().removeAll(Set.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"));
        environment.put("AWS_ROLE_ARN", "arn:aws:iam::" + ACCOUNT + ":role/deployer");
        stacks.secret("aws", environment);
        stacks.serviceAccount("deployer");
        ssm("PutParameter", "{\"Name\": \"/edge/network\", \"Type\": \"String\", \"Value\": \"made by hand\"}");

        stack = apply(
                stacks,
                "aws-regions",
                "{vars: {regions: {ap-southeast-2: null}}, serviceAccountName: deployer, serviceAccountTokens: [{audience: sts.amazonaws.com, env: AWS_WEB_IDENTITY_TOKEN_FILE}]}");
        StackStatus taken = held(outcome(stack), "NameTaken");
        assertThat(taken.plan().risks())
                .extracting(StackStatus.Risk::address)
                .containsExactly("module.region[\"us-east-1\"].aws_ssm_parameter.network");
        assertThat(stack.heldPlan().json()).doesNotContain("made by hand");

        StackStatus applied = ready(outcome(stack.patch(adoption(taken))));
        assertThat(applied.outputs().at("/vpc_arns/us-east-1").asText()).startsWith("arn:aws:ec2:us-east-1:" + ACCOUNT);
        assertThat(vpcs("us-east-1")).contains("10.2.0.0/16");
        assertThat(ssm("GetParameter", "{\"Name\": \"/edge/network\"}")).contains("subnet-");

        StackStatus dropping = held(
                outcome(stack.patch("{vars: {regions: {us-east-1: null}}, source: {overlay: null}}")), "Destructive");
        assertThat(List.of(
                        dropping.plan().add(),
                        dropping.plan().change(),
                        dropping.plan().destroy()))
                .containsExactly(0, 0, 10);
        approve(stack);
        assertThat(vpcs("us-east-1")).doesNotContain("10.2.0.0/16");
        assertThat(ssm("GetParameter", "{\"Name\": \"/edge/network\"}")).contains("ParameterNotFound");
        assertThat(vpcs("eu-west-1")).contains("10.1.0.0/16");
        assertThat(stack.events()).noneMatch(event -> event.startsWith("ConfigurationWarning"));
    }

    private String ssm(String operation, String json) {
        return moto.call(ACCOUNT, "us-east-1", "ssm", "AmazonSSM." + operation, json);
    }

    private String vpcs(String region) {
        return moto.call(ACCOUNT, region, "ec2", "", "Action=DescribeVpcs&Version=2016-11-15");
    }
}
