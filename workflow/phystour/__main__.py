from phystour.cli import app

app(prog_name="phystour")
