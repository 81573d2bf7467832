resource "local_file" "f" {
  filename = "out/f"
  content = "x"
}
resource "terraform_data" "t" { input = 1 }
resource "terraform_data" "gone" {}
data "local_file" "d" { filename = "main.tf" }
output "t" { value = terraform_data.t.output }
