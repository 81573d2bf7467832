terraform {
  required_providers {
    random = { source = "hashicorp/random", version = ">= 3.0" }
  }
}

resource "random_id" "suffix" {
  byte_length = var.size
}

resource "tls_private_key" "key" {
  algorithm = "ED25519"
}

resource "tls_self_signed_cert" "certificate" {
  private_key_pem       = tls_private_key.key.private_key_pem
  validity_period_hours = 1
  allowed_uses          = ["server_auth"]

  subject {
    common_name = random_id.suffix.hex
  }
}

resource "null_resource" "rollout" {
  triggers = { certificate = tls_self_signed_cert.certificate.id }
}
