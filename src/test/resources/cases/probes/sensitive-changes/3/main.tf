resource "terraform_data" "a" { input = "x" }
resource "null_resource" "i" {
  triggers = { k = sensitive("three"), o = "q" }
  lifecycle { ignore_changes = [triggers["k"]] }
}
resource "null_resource" "all" {
  triggers = { k = sensitive("two") }
  lifecycle { ignore_changes = all }
}
resource "random_password" "p" { length = 8 }
