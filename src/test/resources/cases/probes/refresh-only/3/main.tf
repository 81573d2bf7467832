resource "local_file" "f" {
  filename = "out/f"
  content = "x"
}
resource "terraform_data" "t" { input = 2 }
resource "terraform_data" "new" {}
data "local_file" "d" { filename = "main.tf" }
output "t" { value = terraform_data.t.input }
output "size" { value = length(data.local_file.d.content) }
