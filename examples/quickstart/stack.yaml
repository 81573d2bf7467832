apiVersion: loam.dev/v1alpha1
kind: Stack
metadata:
  name: quickstart
spec:
  interval: 10s
  serviceAccountName: deployer
  deletionPolicy: Destroy
  vars:
    greeting: hello
    password_length: 24
  outputs:
    secretName: quickstart-outputs
  source:
    inline:
      main.tf: |
        variable "greeting" {
          type = string
        }

        variable "password_length" {
          type = number
        }

        resource "random_password" "database" {
          length = var.password_length
        }

        resource "tls_private_key" "web" {
          algorithm = "ED25519"
        }

        resource "tls_self_signed_cert" "web" {
          private_key_pem       = tls_private_key.web.private_key_pem
          dns_names             = ["web.quickstart.svc"]
          allowed_uses          = ["server_auth"]
          validity_period_hours = 24 * 90
        }

        resource "kubernetes_secret_v1" "web" {
          metadata {
            name      = "web"
            namespace = "quickstart"
          }
          data = {
            password  = random_password.database.result
            "tls.crt" = tls_self_signed_cert.web.cert_pem
            "tls.key" = tls_private_key.web.private_key_pem
          }
        }

        resource "kubernetes_config_map_v1" "web" {
          metadata {
            name      = "web"
            namespace = "quickstart"
          }
          data = {
            greeting = var.greeting
          }
        }

        output "certificate_expires" {
          value = tls_self_signed_cert.web.validity_end_time
        }

        output "password" {
          value     = random_password.database.result
          sensitive = true
        }
