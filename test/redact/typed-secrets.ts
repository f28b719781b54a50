// Ordinary ways to type a secret. Every value is made up, and put together here so that no scanner takes it for a leak.
import { createHash } from "node:crypto";

const bytes = (seed) => createHash("sha512").update(seed).digest();

const VALUES = {
  WORD: (seed) => `hunter${bytes(seed).readUInt16BE()}go`,
  SIGNS: () => "p$ss w&rd;9",
  HEX: (seed) => bytes(seed).toString("hex").slice(0, 40),
  KEY: (seed) => bytes(seed).toString("base64").replace(/\W/g, "").slice(0, 40),
  BASE64: (seed) => bytes(seed).subarray(0, 32).toString("base64"),
};

const COMMANDS = `
STRIPE_KEY=«KEY» npm start
SECRET_KEY_BASE=«HEX» rails server
export APP_KEY=base64:«BASE64»
export MAILGUN_KEY="«HEX»"
GH_PAT=«KEY» ./release.sh
DB_PW=«WORD» ./migrate.sh
SSHPASS=«WORD» sshpass -e ssh deploy@host.example
API_TOKEN_PROD=«HEX» make deploy
TOKEN_FOR_CI=«KEY» make deploy
UPSTREAM=«KEY» node server.js
PGPASSWORD='«SIGNS»' psql shop
export DB_PASSWORD='«SIGNS»'
docker run -d -e POSTGRES_PASSWORD=«WORD» postgres
aws configure set aws_secret_access_key «KEY»
aws secretsmanager put-secret-value --secret-id prod/db --secret-string «WORD»
aws ssm put-parameter --name /prod/db --value «WORD» --type SecureString
az keyvault secret set --vault-name shop --name db --value «WORD»
az login --service-principal -u app -p «WORD» --tenant shop
npm config set //registry.example/:_authToken «HEX»
git config --global github.token «HEX»
git clone https://«HEX»@git.example/shop/app.git
git push https://«KEY»:x-oauth-basic@git.example/shop/app.git main
git push https://deploy:«WORD»@git.example/shop/app.git main
git -c http.extraHeader="Authorization: Basic «BASE64»" fetch
SENTRY_DSN=https://«HEX»@errors.example/7 npm start
redis-cli -h cache.example -a «WORD» flushall
redis-cli -a '«SIGNS»' ping
redis-cli AUTH «WORD»
docker exec cache redis-cli -a «WORD» ping
kubectl exec db-0 -- mysql -uroot -p«WORD» shop
ssh db.example "mysqldump -u root -p'«WORD»' shop"
mysql -e "select 1; select 2" -p«WORD» shop
mongosh -u admin -p «WORD» shop
sqlcmd -S db.example -U sa -P «WORD»
psql -c "ALTER USER app WITH PASSWORD '«WORD»'"
mysql -e "CREATE USER app IDENTIFIED BY '«WORD»'"
gh secret set DEPLOY_HOOK --body «WORD»
gh secret set DEPLOY_HOOK -b"«HEX»" --repo shop/app
echo «HEX» | gh auth login --with-token
echo -n "«WORD»" | docker login -u me --password-stdin registry.example
docker login -u me -p «WORD» registry.example
echo «WORD» | sudo -S systemctl restart shop
echo 'deploy:«WORD»' | chpasswd
wrangler secret put HOOK <<< «WORD»
kubectl create secret generic db --from-literal=url=«WORD»
vault kv put secret/shop db=«WORD»
vault login «HEX»
fly secrets set HOOK=«WORD»
pulumi config set --secret hook «WORD»
htpasswd -b .htpasswd me «WORD»
sshpass -p «WORD» ssh -p 2222 me@host.example
openssl pkcs12 -export -in a.crt -passout pass:«WORD»
keytool -list -keystore a.jks -storepass «WORD»
zip -r -P «WORD» out.zip src
ldapsearch -x -D cn=admin -w «WORD»
smbclient //files/share -U me%«WORD»
curl -u 'me:«SIGNS»' https://api.example/
curl -H 'Ocp-Apim-Subscription-Key: «HEX»' https://api.example/
curl -H "X-Auth-Token:«KEY»" https://api.example/
curl 'https://maps.example/find?key=«KEY»&q=1'
curl 'https://files.example/a?sv=2024&sig=«KEY»'
curl -d @note.json https://discord.com/api/webhooks/1234567890/«KEY»
curl https://api.telegram.org/bot123456:«KEY»/getMe
curl -b 'session=«HEX»' https://api.example/
curl -H 'Cookie: theme=dark; sid=«HEX»' https://api.example/
curl -u «KEY»: https://api.example/
mc alias set store https://s3.example admin «KEY»
doctl auth init -t «HEX»
snyk auth «HEX»
poetry config pypi-token.pypi «KEY»
echo "db:5432:*:me:«WORD»" >> ~/.pgpass
tool --client-secret «WORD»
tool --secret=«KEY»
echo '<server><password>«WORD»</password></server>' > settings.xml
echo '<add key="ApiKey" value="«HEX»"/>' >> app.config
echo 'machine git.example login me password «WORD»' >> .netrc
echo "'password' => '«WORD»'," >> config.php
echo 'Server=db;Uid=app;Pwd=«WORD»;' > connection.txt
echo 'ENV API_KEY «HEX»' >> Dockerfile
echo shpat_«HEX»
echo lin_api_«KEY»`;

/** Each command, and the one secret in it. */
export const TYPED_SECRETS = COMMANDS.trim()
  .split("\n")
  .map((line) => {
    const secret = VALUES[/«(\w+)»/.exec(line)[1]](line);
    return { command: line.replace(/«\w+»/, () => secret), secret };
  });
